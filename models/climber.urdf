<?xml version="1.0"?>
<!--
  The climber: 73 kg and 1.741 m, standing with the arms down. X is right, Y forward and Z up.
  The pelvis's frame is between the hips; every other link's is at the joint that carries it.
  docs/body.md gives the source of each figure.

  A shoulder or a hip is three hinges in a chain, because the engine's ball joints ignore their
  limits. The two small links between them take their mass from the segment that they carry.
  A shoulder's first hinge raises the arm halfway between forward and sideways, which puts gimbal
  lock outside the arm's range. A shoulder girdle rises up and back on one hinge.

  Positive angles raise, flex, spread outward, twist outward and lift the toe, on both sides. The
  spine bends to the right, flexes forward and twists to the left. <strength> is the peak torque
  each way, in N m. <speed> is the rad/s at which that is gone, and the share left at half of it.
-->
<robot name="human" format="1" height="1.741">
  <link name="pelvis">
    <inertial><origin xyz="0 0 0.0566"/><mass value="8.154"/><inertia ixx="0.0526" iyy="0.0655" izz="0.0596" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.05" rpy="0 1.5708 0"/><geometry><capsule radius="0.1" length="0.11"/></geometry></collision>
  </link>
  <joint name="spine_bend" type="revolute">
    <parent link="pelvis"/><child link="spine_yoke"/><origin xyz="0 0 0.1457"/><axis xyz="0 1 0"/>
    <limit lower="-0.43633" upper="0.43633" effort="150" velocity="100"/><strength negative="150" positive="150"/>
    <speed negative="13.6" positive="13.6" half="0.3"/>
  </joint>
  <link name="spine_yoke">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.02" iyy="0.02" izz="0.02" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="spine_flex" type="revolute">
    <parent link="spine_yoke"/><child link="abdomen"/><origin xyz="0 0 0"/><axis xyz="-1 0 0"/>
    <limit lower="-0.75049" upper="1.34390" effort="275" velocity="100"/><strength negative="275" positive="212"/>
    <speed negative="8.0" positive="19.2" half="0.3"/>
  </joint>
  <link name="abdomen">
    <inertial><origin xyz="0 0 0.1195"/><mass value="11.821"/><inertia ixx="0.0812" iyy="0.1286" izz="0.1213" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.0893" rpy="0 1.5708 0"/><geometry><capsule radius="0.095" length="0.07"/></geometry></collision>
  </link>
  <joint name="spine_twist" type="revolute">
    <parent link="abdomen"/><child link="chest"/><origin xyz="0 0 0.2155"/><axis xyz="0 0 1"/>
    <limit lower="-0.78540" upper="0.78540" effort="90" velocity="100"/><strength negative="90" positive="90"/>
    <speed negative="13.6" positive="13.6" half="0.3"/>
  </joint>
  <link name="chest">
    <inertial><origin xyz="0 0 0.1162"/><mass value="9.931"/><inertia ixx="0.068" iyy="0.145" izz="0.118" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.0588" rpy="0 1.5708 0"/><geometry><capsule radius="0.105" length="0.1"/></geometry></collision>
  </link>
  <joint name="neck" type="fixed">
    <parent link="chest"/><child link="head"/><origin xyz="0 0 0.2388"/>
  </joint>
  <link name="head">
    <inertial><origin xyz="0 0 0.081606"/><mass value="5.0662"/><inertia ixx="0.02026" iyy="0.02026" izz="0.01464" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.105" rpy="0 0 0"/><geometry><sphere radius="0.095"/></geometry></collision>
  </link>
  <joint name="left_shrug" type="revolute">
    <parent link="chest"/><child link="left_girdle"/><origin xyz="-0.02 0 0.1388"/><axis xyz="0 0.848 0.53"/>
    <limit lower="-0.26180" upper="0.73304" effort="200" velocity="100"/><strength negative="200" positive="150"/>
    <speed negative="17.7" positive="17.7" half="0.3"/>
  </joint>
  <link name="left_girdle">
    <inertial><origin xyz="-0.1 0 0"/><mass value="0.86"/><inertia ixx="0.02" iyy="0.02" izz="0.02" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="left_shoulder_raise" type="revolute">
    <parent link="left_girdle"/><child link="left_shoulder_yoke"/><origin xyz="-0.155 0 0"/><axis xyz="0.707107 0.707107 0"/>
    <limit lower="-1.04720" upper="3.14159" effort="75" velocity="100"/><strength negative="70" positive="75"/>
    <speed negative="16.2" positive="19.1" half="0.3"/>
  </joint>
  <link name="left_shoulder_yoke">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="left_shoulder_spread" type="revolute">
    <parent link="left_shoulder_yoke"/><child link="left_shoulder_ring"/><origin xyz="0 0 0"/><axis xyz="-0.707107 0.707107 0"/>
    <limit lower="-1.30900" upper="1.30900" effort="52" velocity="100"/><strength negative="52" positive="52"/>
    <speed negative="17.7" positive="17.7" half="0.3"/>
  </joint>
  <link name="left_shoulder_ring">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="left_shoulder_twist" type="revolute">
    <parent link="left_shoulder_ring"/><child link="left_upper_arm"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-1.22173" upper="1.57080" effort="51" velocity="100"/><strength negative="51" positive="51"/>
    <speed negative="17.7" positive="17.7" half="0.3"/>
  </joint>
  <link name="left_upper_arm">
    <inertial><origin xyz="0 0 -0.181014"/><mass value="1.7783"/><inertia ixx="0.01269" iyy="0.01269" izz="0.001801" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.135" rpy="0 0 0"/><geometry><capsule radius="0.04" length="0.27"/></geometry></collision>
  </link>
  <joint name="left_elbow" type="revolute">
    <parent link="left_upper_arm"/><child link="left_forearm"/><origin xyz="0 0 -0.282"/><axis xyz="1 0 0"/>
    <limit lower="0.00000" upper="2.61799" effort="86" velocity="100"/><strength negative="70" positive="86"/>
    <speed negative="18.5" positive="18.1" half="0.3"/>
  </joint>
  <link name="left_forearm">
    <inertial><origin xyz="0 0 -0.122933"/><mass value="1.1826"/><inertia ixx="0.007604" iyy="0.007604" izz="0.0009461" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.125" rpy="0 0 0"/><geometry><capsule radius="0.032" length="0.23"/></geometry></collision>
  </link>
  <joint name="left_wrist" type="fixed">
    <parent link="left_forearm"/><child link="left_hand"/><origin xyz="0 0 -0.269"/>
  </joint>
  <link name="left_hand">
    <inertial><origin xyz="0 0 -0.06794"/><mass value="0.4453"/><inertia ixx="0.0009713" iyy="0.0009713" izz="0.0002727" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.115" rpy="0 0 0"/><geometry><capsule radius="0.025" length="0.08"/></geometry></collision>
  </link>
  <joint name="left_knuckle" type="fixed">
    <parent link="left_hand"/><child link="left_knuckle"/><origin xyz="0 0 -0.086"/>
  </joint>
  <link name="left_knuckle"/>
  <joint name="left_finger_pads" type="fixed">
    <parent link="left_hand"/><child link="left_hand_tip"/><origin xyz="0 0 -0.168"/>
  </joint>
  <link name="left_hand_tip"/>
  <joint name="right_shrug" type="revolute">
    <parent link="chest"/><child link="right_girdle"/><origin xyz="0.02 0 0.1388"/><axis xyz="0 -0.848 -0.53"/>
    <limit lower="-0.26180" upper="0.73304" effort="200" velocity="100"/><strength negative="200" positive="150"/>
    <speed negative="17.7" positive="17.7" half="0.3"/>
  </joint>
  <link name="right_girdle">
    <inertial><origin xyz="0.1 0 0"/><mass value="0.86"/><inertia ixx="0.02" iyy="0.02" izz="0.02" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="right_shoulder_raise" type="revolute">
    <parent link="right_girdle"/><child link="right_shoulder_yoke"/><origin xyz="0.155 0 0"/><axis xyz="0.707107 -0.707107 0"/>
    <limit lower="-1.04720" upper="3.14159" effort="75" velocity="100"/><strength negative="70" positive="75"/>
    <speed negative="16.2" positive="19.1" half="0.3"/>
  </joint>
  <link name="right_shoulder_yoke">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="right_shoulder_spread" type="revolute">
    <parent link="right_shoulder_yoke"/><child link="right_shoulder_ring"/><origin xyz="0 0 0"/><axis xyz="-0.707107 -0.707107 0"/>
    <limit lower="-1.30900" upper="1.30900" effort="52" velocity="100"/><strength negative="52" positive="52"/>
    <speed negative="17.7" positive="17.7" half="0.3"/>
  </joint>
  <link name="right_shoulder_ring">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="right_shoulder_twist" type="revolute">
    <parent link="right_shoulder_ring"/><child link="right_upper_arm"/><origin xyz="0 0 0"/><axis xyz="0 0 -1"/>
    <limit lower="-1.22173" upper="1.57080" effort="51" velocity="100"/><strength negative="51" positive="51"/>
    <speed negative="17.7" positive="17.7" half="0.3"/>
  </joint>
  <link name="right_upper_arm">
    <inertial><origin xyz="0 0 -0.181014"/><mass value="1.7783"/><inertia ixx="0.01269" iyy="0.01269" izz="0.001801" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.135" rpy="0 0 0"/><geometry><capsule radius="0.04" length="0.27"/></geometry></collision>
  </link>
  <joint name="right_elbow" type="revolute">
    <parent link="right_upper_arm"/><child link="right_forearm"/><origin xyz="0 0 -0.282"/><axis xyz="1 0 0"/>
    <limit lower="0.00000" upper="2.61799" effort="86" velocity="100"/><strength negative="70" positive="86"/>
    <speed negative="18.5" positive="18.1" half="0.3"/>
  </joint>
  <link name="right_forearm">
    <inertial><origin xyz="0 0 -0.122933"/><mass value="1.1826"/><inertia ixx="0.007604" iyy="0.007604" izz="0.0009461" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.125" rpy="0 0 0"/><geometry><capsule radius="0.032" length="0.23"/></geometry></collision>
  </link>
  <joint name="right_wrist" type="fixed">
    <parent link="right_forearm"/><child link="right_hand"/><origin xyz="0 0 -0.269"/>
  </joint>
  <link name="right_hand">
    <inertial><origin xyz="0 0 -0.06794"/><mass value="0.4453"/><inertia ixx="0.0009713" iyy="0.0009713" izz="0.0002727" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.115" rpy="0 0 0"/><geometry><capsule radius="0.025" length="0.08"/></geometry></collision>
  </link>
  <joint name="right_knuckle" type="fixed">
    <parent link="right_hand"/><child link="right_knuckle"/><origin xyz="0 0 -0.086"/>
  </joint>
  <link name="right_knuckle"/>
  <joint name="right_finger_pads" type="fixed">
    <parent link="right_hand"/><child link="right_hand_tip"/><origin xyz="0 0 -0.168"/>
  </joint>
  <link name="right_hand_tip"/>
  <joint name="left_hip_flex" type="revolute">
    <parent link="pelvis"/><child link="left_hip_yoke"/><origin xyz="-0.088 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.52360" upper="2.18166" effort="176" velocity="100"/><strength negative="176" positive="157"/>
    <speed negative="9.0" positive="9.2" half="0.41"/>
  </joint>
  <link name="left_hip_yoke">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="left_hip_spread" type="revolute">
    <parent link="left_hip_yoke"/><child link="left_hip_ring"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.52360" upper="1.22173" effort="130" velocity="100"/><strength negative="130" positive="130"/>
    <speed negative="9.1" positive="9.1" half="0.41"/>
  </joint>
  <link name="left_hip_ring">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="left_hip_twist" type="revolute">
    <parent link="left_hip_ring"/><child link="left_thigh"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.78540" upper="1.04720" effort="90" velocity="100"/><strength negative="90" positive="90"/>
    <speed negative="9.1" positive="9.1" half="0.41"/>
  </joint>
  <link name="left_thigh">
    <inertial><origin xyz="0 0 -0.176434"/><mass value="10.137"/><inertia ixx="0.1667" iyy="0.1667" izz="0.03244" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.245" rpy="0 0 0"/><geometry><capsule radius="0.058" length="0.33"/></geometry></collision>
  </link>
  <joint name="left_knee" type="revolute">
    <parent link="left_thigh"/><child link="left_shank"/><origin xyz="0 0 -0.422"/><axis xyz="-1 0 0"/>
    <limit lower="0.00000" upper="2.44346" effort="286" velocity="100"/><strength negative="286" positive="99"/>
    <speed negative="19.2" positive="16.6" half="0.41"/>
  </joint>
  <link name="left_shank">
    <inertial><origin xyz="0 0 -0.193564"/><mass value="3.1609"/><inertia ixx="0.05159" iyy="0.05159" izz="0.003951" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.215" rpy="0 0 0"/><geometry><capsule radius="0.044" length="0.39"/></geometry></collision>
  </link>
  <joint name="left_ankle" type="revolute">
    <parent link="left_shank"/><child link="left_foot"/><origin xyz="0 0 -0.434"/><axis xyz="1 0 0"/>
    <limit lower="-0.87266" upper="0.34907" effort="128" velocity="100"/><strength negative="128" positive="44"/>
    <speed negative="11.8" positive="17.3" half="0.41"/>
  </joint>
  <link name="left_foot">
    <inertial><origin xyz="0 0.054036 -0.04"/><mass value="1.0001"/><inertia ixx="0.018" iyy="0.0024" izz="0.018" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0.066 -0.045" rpy="1.5708 0 0"/><geometry><capsule radius="0.03" length="0.198"/></geometry></collision>
  </link>
  <joint name="left_toe" type="fixed">
    <parent link="left_foot"/><child link="left_foot_tip"/><origin xyz="0 0.175 -0.05"/>
  </joint>
  <link name="left_foot_tip"/>
  <joint name="left_heel" type="fixed">
    <parent link="left_foot"/><child link="left_heel"/><origin xyz="0 -0.04 -0.05"/>
  </joint>
  <link name="left_heel"/>
  <joint name="right_hip_flex" type="revolute">
    <parent link="pelvis"/><child link="right_hip_yoke"/><origin xyz="0.088 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.52360" upper="2.18166" effort="176" velocity="100"/><strength negative="176" positive="157"/>
    <speed negative="9.0" positive="9.2" half="0.41"/>
  </joint>
  <link name="right_hip_yoke">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="right_hip_spread" type="revolute">
    <parent link="right_hip_yoke"/><child link="right_hip_ring"/><origin xyz="0 0 0"/><axis xyz="0 -1 0"/>
    <limit lower="-0.52360" upper="1.22173" effort="130" velocity="100"/><strength negative="130" positive="130"/>
    <speed negative="9.1" positive="9.1" half="0.41"/>
  </joint>
  <link name="right_hip_ring">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>
  <joint name="right_hip_twist" type="revolute">
    <parent link="right_hip_ring"/><child link="right_thigh"/><origin xyz="0 0 0"/><axis xyz="0 0 -1"/>
    <limit lower="-0.78540" upper="1.04720" effort="90" velocity="100"/><strength negative="90" positive="90"/>
    <speed negative="9.1" positive="9.1" half="0.41"/>
  </joint>
  <link name="right_thigh">
    <inertial><origin xyz="0 0 -0.176434"/><mass value="10.137"/><inertia ixx="0.1667" iyy="0.1667" izz="0.03244" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.245" rpy="0 0 0"/><geometry><capsule radius="0.058" length="0.33"/></geometry></collision>
  </link>
  <joint name="right_knee" type="revolute">
    <parent link="right_thigh"/><child link="right_shank"/><origin xyz="0 0 -0.422"/><axis xyz="-1 0 0"/>
    <limit lower="0.00000" upper="2.44346" effort="286" velocity="100"/><strength negative="286" positive="99"/>
    <speed negative="19.2" positive="16.6" half="0.41"/>
  </joint>
  <link name="right_shank">
    <inertial><origin xyz="0 0 -0.193564"/><mass value="3.1609"/><inertia ixx="0.05159" iyy="0.05159" izz="0.003951" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 -0.215" rpy="0 0 0"/><geometry><capsule radius="0.044" length="0.39"/></geometry></collision>
  </link>
  <joint name="right_ankle" type="revolute">
    <parent link="right_shank"/><child link="right_foot"/><origin xyz="0 0 -0.434"/><axis xyz="1 0 0"/>
    <limit lower="-0.87266" upper="0.34907" effort="128" velocity="100"/><strength negative="128" positive="44"/>
    <speed negative="11.8" positive="17.3" half="0.41"/>
  </joint>
  <link name="right_foot">
    <inertial><origin xyz="0 0.054036 -0.04"/><mass value="1.0001"/><inertia ixx="0.018" iyy="0.0024" izz="0.018" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0.066 -0.045" rpy="1.5708 0 0"/><geometry><capsule radius="0.03" length="0.198"/></geometry></collision>
  </link>
  <joint name="right_toe" type="fixed">
    <parent link="right_foot"/><child link="right_foot_tip"/><origin xyz="0 0.175 -0.05"/>
  </joint>
  <link name="right_foot_tip"/>
  <joint name="right_heel" type="fixed">
    <parent link="right_foot"/><child link="right_heel"/><origin xyz="0 -0.04 -0.05"/>
  </joint>
  <link name="right_heel"/>
</robot>

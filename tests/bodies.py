"""Other bodies, made by editing the shipped URDF as a user would."""

from xml.etree import ElementTree

import numpy as np

from samples import ROOT

WAIST = 0.15  # m over the hips


def shipped():
    return ElementTree.parse(ROOT / "models" / "rigid.urdf").getroot()


def text(robot):
    return ElementTree.tostring(robot, encoding="unicode")


def part(robot, tag, name):
    return robot.find(f"{tag}[@name='{name}']")


def move(element, by=(0, 0, 0), times=1):
    origin = element.find("origin")
    xyz = np.array(origin.get("xyz").split(), float) * (1, 1, times) + by
    origin.set("xyz", " ".join(map(repr, xyz.tolist())))


def add(robot, xml):
    robot.extend(ElementTree.fromstring(f"<more>{xml}</more>"))


def hinge(name, parent, child, xyz, axis, torque):
    return f"""<joint name="{name}" type="revolute">
        <parent link="{parent}"/><child link="{child}"/><origin xyz="{xyz}"/><axis xyz="{axis}"/>
        <limit lower="-0.7" upper="0.7" effort="{torque}" velocity="100"/></joint>"""


def link(name, mass, centre, moment):
    return f"""<link name="{name}"><inertial><origin xyz="0 0 {centre}"/><mass value="{mass}"/>
        <inertia ixx="{moment}" iyy="{moment}" izz="{moment}" ixy="0" ixz="0" iyz="0"/></inertial>
        </link>"""


def lengthen(robot, segment, joint, factor):
    for side in ("left", "right"):
        move(part(robot, "joint", f"{side}_{joint}"), times=factor)
        own = part(robot, "link", f"{side}_{segment}")
        move(own.find("inertial"), times=factor)
        move(own.find("collision"), times=factor)
        capsule = own.find("collision/geometry/capsule")
        capsule.set("length", repr(float(capsule.get("length")) * factor))


def _split_trunk(robot, torque):
    trunk = part(robot, "link", "trunk")
    add(robot, link("chest", 21.7, 0.2, 0.35))
    add(robot, hinge("waist", "trunk", "chest", f"0 0 {WAIST}", "1 0 0", torque))
    trunk.remove(trunk.find("inertial"))
    trunk.append(ElementTree.fromstring(link("", 10, 0.06, 0.08)).find("inertial"))
    for shape in trunk.findall("collision")[:2]:
        trunk.remove(shape)
        move(shape, (0, 0, -WAIST))
        part(robot, "link", "chest").append(shape)
    for name in ("neck", "left_shoulder_raise", "right_shoulder_raise"):
        part(robot, "joint", name).find("parent").set("link", "chest")
        move(part(robot, "joint", name), (0, 0, -WAIST))


def with_a_waist(torque=210):
    """A hinge in the trunk, with longer arms and shorter thighs."""
    robot = shipped()
    del robot.attrib["height"]
    _split_trunk(robot, torque)
    lengthen(robot, "upper_arm", "elbow", 1.08)
    lengthen(robot, "forearm", "wrist", 1.05)
    lengthen(robot, "thigh", "knee", 0.92)
    return text(robot)


def with_many_hinges():
    """A waist, a neck, shoulder girdles and wrists."""
    robot = shipped()
    _split_trunk(robot, 210)
    for name, torque in (("neck", 40), ("left_wrist", 40), ("right_wrist", 40)):
        old = part(robot, "joint", name)
        ends = (old.find(end).get("link") for end in ("parent", "child"))
        add(robot, hinge(name, *ends, old.find("origin").get("xyz"), "1 0 0", torque))
        robot.remove(old)
    for side, x in (("left", -0.03), ("right", 0.03)):
        girdle, shoulder = f"{side}_girdle", part(robot, "joint", f"{side}_shoulder_raise")
        add(robot, link(girdle, 0.9, 0, 0.02))
        add(robot, hinge(f"{side}_shrug", "chest", girdle, f"{x} 0 0.35", "0 1 0", 150))
        shoulder.find("parent").set("link", girdle)
        move(shoulder, (-x, 0, -0.35))
    return text(robot)

"""What is drawn afresh in each frame: dust, chalk, wind, the rope and sentries' cones."""

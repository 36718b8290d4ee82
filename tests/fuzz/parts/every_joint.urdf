<?xml version="1.0" encoding="UTF-8"?>
<!-- A seed with what the examples lack. -->
<robot name="r">
  <link name="a">
    <inertial><origin xyz="0 0 0.1" rpy="0.1 0 0"/><mass value="1"/>
      <inertia ixx="1" iyy="1" izz="1" ixy="0.1" ixz="0" iyz="0"/></inertial>
    <collision><geometry><mesh filename="corner.stl" scale="0.1 0.1 0.1"/></geometry></collision>
    <collision><geometry><mesh filename="package://r/corner.stl"/></geometry></collision>
  </link>
  <link name="b"><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="1 0 0"/><geometry><box size="0.1 0.2 0.3"/></geometry></collision></link>
  <link name="c"><inertial><mass value="2"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry><cylinder radius="0.1" length="0.2"/></geometry></collision></link>
  <link name="d"><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <link name="e"><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
  <link name="f"><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
  <link name="g"/>
  <joint name="j" type="revolute"><parent link="a"/><child link="b"/><axis xyz="0 1 0"/>
    <limit lower="0.1" upper="1" effort="5" velocity="1"/><dynamics damping="0.1" friction="0.2"/></joint>
  <joint name="k" type="prismatic"><parent link="b"/><child link="c"/><origin xyz="0 0 5" rpy="0 1 0"/>
    <limit lower="-1" upper="1"/><mimic joint="j" multiplier="2" offset="0.1"/></joint>
  <joint name="l" type="planar"><parent link="c"/><child link="d"/><axis xyz="0 0 1"/></joint>
  <joint name="m" type="spherical"><parent link="a"/><child link="e"/></joint>
  <joint name="n" type="floating"><parent link="a"/><child link="f"/></joint>
  <joint name="o" type="fixed"><parent link="f"/><child link="g"/></joint>
</robot>

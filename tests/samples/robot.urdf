<?xml version="1.0"?>
<robot name="sample">
  <link name="base">
    <inertial>
      <origin xyz="0.1 0 0" rpy="0 0.1 0"/>
      <mass value="2.5"/>
      <inertia ixx="0.5" iyy="0.5" izz="0.5" ixy="0.01" ixz="0.01" iyz="0.01"/>
    </inertial>
    <collision><geometry><box size="0.2 0.2 0.2"/></geometry></collision>
    <collision><geometry><mesh filename="package://kit/parts/tet.stl" scale="0.1 0.1 0.1"/></geometry></collision>
  </link>
  <link name="arm">
    <inertial><mass value="1.25"/><inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>
    <collision><origin xyz="0 0 0.2"/><geometry><cylinder radius="0.05" length="0.4"/></geometry></collision>
  </link>
  <link name="finger">
    <inertial><mass value="0.5"/><inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>
    <collision><geometry><sphere radius="0.05"/></geometry></collision>
  </link>
  <joint name="elbow" type="revolute">
    <parent link="base"/>
    <child link="arm"/>
    <origin xyz="0.5 0 0" rpy="0.1 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.5" upper="1.5"/>
    <dynamics damping="0.1" friction="0.1"/>
  </joint>
  <joint name="slide" type="prismatic">
    <parent link="arm"/>
    <child link="finger"/>
    <origin xyz="0.5 0 0"/>
    <axis xyz="1 0 0"/>
    <mimic joint="elbow" multiplier="0.5" offset="0.1"/>
  </joint>
</robot>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pcl-pcd">
    <comment>PCD point cloud</comment>
    <!-- Kodak's Photo CD has the same ending. -->
    <glob pattern="*.pcd" weight="60"/>
    <magic priority="60"><match type="string" offset="0" value="# .PCD"/></magic>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY point cloud or mesh</comment>
    <glob pattern="*.ply"/>
    <magic priority="50"><match type="string" offset="0" value="ply\n"/></magic>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <glob pattern="*.las"/>
    <magic priority="50"><match type="string" offset="0" value="LASF"/></magic>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>Compressed LAS point cloud</comment>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="model/e57">
    <comment>E57 scans</comment>
    <glob pattern="*.e57"/>
    <magic priority="50"><match type="string" offset="0" value="ASTM-E57"/></magic>
  </mime-type>
  <mime-type type="application/x-ros-bag">
    <comment>ROS bag</comment>
    <glob pattern="*.bag"/>
    <magic priority="50"><match type="string" offset="0" value="#ROSBAG"/></magic>
  </mime-type>
  <mime-type type="application/x-mcap">
    <comment>MCAP recording</comment>
    <glob pattern="*.mcap"/>
    <magic priority="50"><match type="string" offset="0" value="\x89MCAP"/></magic>
  </mime-type>
</mime-info>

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
</mime-info>

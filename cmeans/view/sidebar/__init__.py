"""The sidebar's pictures of data and its menus."""

inputs:
  claimed: {type: u8, optional: true}
values:
  missing: if claimed is present then claimed == null

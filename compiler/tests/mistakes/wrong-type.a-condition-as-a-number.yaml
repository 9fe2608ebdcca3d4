inputs:
  member: boolean
values:
  discount: member * 0.3

inputs:
  count: {type: u8, optional: true}
values:
  some: count otherwise 0 >= 1

inputs:
  sent: timestamp
values:
  due: sent + 3600

inputs:
  months: 0..360
values:
  share: floor(1 / (1.005 ^ months - 1), 6)

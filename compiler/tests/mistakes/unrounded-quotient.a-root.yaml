inputs:
  days: u16
values:
  risk: round(3 * sqrt(days), 2, half_even)

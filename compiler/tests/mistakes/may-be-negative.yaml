inputs:
  area: decimal
values:
  side: floor(sqrt(area))

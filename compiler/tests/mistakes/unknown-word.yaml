inputs:
  side: [offer, consideration]
values:
  is_offer: side == 'ofer'

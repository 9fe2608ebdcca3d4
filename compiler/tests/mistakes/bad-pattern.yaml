inputs:
  code: text
values:
  valid: matches(code, '[A-Z')

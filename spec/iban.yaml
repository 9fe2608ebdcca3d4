# yaml-language-server: $schema=../generated/spec.schema.json

id: iban
version: 1.0.0
summary: Checks an IBAN's country, length, layout and check digits.

use: [iban_registry]

inputs:
  iban: {type: text, doc: The IBAN with any spaces and in any letter case.}

constants:
  alphabet: 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ

functions:
  remainder_of(characters):
    doc: The remainder by 97 of a text read as digits, with A as 10 and Z as 35.
    source: ISO 7064, MOD 97-10
    start: {remainder: 0}
    for: character in characters(characters)
    let:
      value: position(alphabet, character) otherwise 0
    next:
      remainder: (remainder * (if value < 10 then 10 else 100) + value) mod 97
    is: remainder

values:
  normalized:
    doc: The IBAN in capitals, with no spaces.
    is: upper(substitute(iban, '\s+', ''))
  country:
    doc: Its first two characters.
    is: slice(normalized, 0, 2)
  registered:
    doc: What the registry says of that country.
    is: iban_countries[country]
  broken_rule:
    doc: The first rule that it breaks.
    source: ISO 13616-1
    is:
      - when: registered is absent
        then: COUNTRY
      - when: len(normalized) != registered.length
        then: LENGTH
      - when: not matches(slice(normalized, 2, 4), '[0-9]{2}') or not matches(slice(normalized, 4), registered.layout)
        then: LAYOUT
      - when: remainder_of(concat(slice(normalized, 4), slice(normalized, 0, 4))) != 1
        then: CHECK_DIGITS
      - otherwise: absent
  valid:
    doc: Whether it breaks none.
    is: broken_rule is absent

checks:
  validity:
    - when: registered is absent
      verdict: fail
      message: The country ({country}) is not in the IBAN registry.
    - when: broken_rule is absent
      verdict: pass
      message: The country, the length, the layout and the check digits hold.
    - when: broken_rule == LENGTH
      verdict: fail
      message: The length is {len(normalized)}, but an IBAN of {country} has {registered.length} characters.
    - when: broken_rule == LAYOUT
      verdict: fail
      message: The layout is wrong. After {country} come two digits and then {registered.layout}.
    - verdict: fail
      message: The check digits ({slice(normalized, 2, 4)}) do not match the rest, so a character is probably mistyped.

not_proven:
  - That the account exists, is open, or belongs to the payee.
  - The national check digits inside the account number, or that the bank code is in use.

output: [normalized, valid]

example: {iban: GB82 WEST 1234 5698 7654 32}

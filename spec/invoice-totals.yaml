# yaml-language-server: $schema=../generated/spec.schema.json

id: invoice-totals
version: 1.0.0
summary: Works out an invoice's net total, its VAT by rate and its gross total, as EN 16931 sums them.

inputs:
  lines:
    doc: The invoice's lines.
    type: list
    min: 1
    fields:
      quantity: {type: decimal, doc: How many. It is negative for a return.}
      unit_price: {type: decimal, doc: The price of one without VAT.}
      vat_rate: {type: decimal, min: 0, doc: 20 is 20%.}
  claimed: {type: decimal, optional: true, doc: The gross total that the invoice states.}

values:
  vat:
    doc: The tax at each rate, by rising rate. Each line's net is rounded, and then each rate's tax once.
    source: EN 16931-1, BR-CO-17
    for: nets in group(round(line.quantity * line.unit_price, 2, half_up) for line in lines by line.vat_rate)
    let:
      taxable: sum(nets.value)
    record:
      rate: places(nets.key, 2)
      taxable: taxable
      tax: round(taxable * nets.key / 100, 2, half_up)
  net_total:
    doc: The sum of the lines without VAT.
    source: EN 16931-1, BR-CO-10
    is: sum(entry.taxable for entry in vat)
  gross_total:
    doc: The total with VAT.
    source: EN 16931-1, BR-CO-15
    is: net_total + sum(entry.tax for entry in vat)
  difference:
    doc: The claim less gross_total.
    is: if claimed is present then claimed - gross_total

checks:
  claim:
    - when: claimed is absent
      verdict: undetermined
      message: There is no claim to compare with gross_total ({gross_total}).
    - when: claimed == gross_total
      verdict: pass
      message: The claim equals gross_total ({gross_total}).
    - verdict: fail
      message: The claim ({claimed}) differs from gross_total ({gross_total}) by {signed(difference)}.

not_proven:
  - That the rates are the right ones for these goods and this country.
  - Allowances, charges and prepayments, or VAT categories that share a rate.
  - That the invoice meets the standard's other rules.

output: [net_total, vat, gross_total, difference]
figures: [net_total, vat, gross_total, claimed, difference]
totals: [net_total, gross_total, claimed]
at_stake: difference

example:
  lines: [{quantity: "3", unit_price: "19.99", vat_rate: "20"}, {quantity: "2", unit_price: "4.25", vat_rate: "5.5"}]
  claimed: "80.93"

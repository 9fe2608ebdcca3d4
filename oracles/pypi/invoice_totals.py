"""EN 16931's sums in `decimal`."""

from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

from cases.decimals import EXACT, at_least_two_places, to_cents


def answer(invoice: dict[str, Any]) -> dict[str, Any]:
    if not invoice["lines"]:
        return {"refused": "no lines"}
    with localcontext(EXACT):
        taxable: defaultdict[Decimal, Decimal] = defaultdict(Decimal)
        for line in invoice["lines"]:
            net = Decimal(line["quantity"]) * Decimal(line["unit_price"])
            taxable[Decimal(line["vat_rate"])] += to_cents(net, ROUND_HALF_UP)
        if min(taxable) < 0:
            return {"refused": "a negative rate"}
        tax = {rate: to_cents(amount * rate / 100, ROUND_HALF_UP) for rate, amount in taxable.items()}
        net_total = sum(taxable.values())
        return {
            "net_total": f"{net_total:f}",
            "vat": [
                {"rate": at_least_two_places(rate), "taxable": f"{taxable[rate]:f}", "tax": f"{tax[rate]:f}"}
                for rate in sorted(taxable)
            ],
            "gross_total": f"{net_total + sum(tax.values()):f}",
        }

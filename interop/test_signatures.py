"""Signatures and manifests, made and checked with OpenSSL's Ed25519 and another RFC 8785 library."""

import json
from hashlib import sha256

import base58
import rfc8785
from conftest import ROOT, rulemint
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

RUN = ["run", "royalty", "sale_price=1000", "royalty_fraction_bps=250", "receiver=Zoë 🏦", "--format", "receipt"]


def signed_bytes(receipt, proof, covered):
    signature = {key: value for key, value in receipt["audit_signature"].items() if key != "proof"}
    document = receipt | {"audit_signature": signature | ({"proof": covered} if covered else {})}
    options = {key: value for key, value in proof.items() if key != "proofValue"}
    return b"".join(sha256(rfc8785.dumps(part)).digest() for part in (options, document))


def check(receipt, proof, covered=()):
    public = base58.b58decode(proof["verificationMethod"].removeprefix("did:key:z"))
    assert public[:2] == b"\xed\x01"
    signature = base58.b58decode(proof["proofValue"][1:])
    Ed25519PublicKey.from_public_bytes(public[2:]).verify(signature, signed_bytes(receipt, proof, list(covered)))


def did_of(key):
    return "did:key:z" + base58.b58encode(b"\xed\x01" + key.public_key().public_bytes_raw()).decode()


def test_our_signatures_verify_elsewhere_and_keys_pass_both_ways(tmp_path):
    ours, theirs, key = tmp_path / "ours.pem", tmp_path / "theirs.pem", Ed25519PrivateKey.generate()
    did = rulemint("keygen", "-o", ours).stdout.strip()
    assert did_of(serialization.load_pem_private_key(ours.read_bytes(), None)) == did
    pem, pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    theirs.write_bytes(key.private_bytes(pem, pkcs8, serialization.NoEncryption()))

    signed = rulemint(*RUN, "--key", ours, "--proof-id", "urn:proof:1").stdout
    receipt = json.loads(rulemint("sign", "-", "--key", theirs, "--countersign", stdin=signed).stdout)
    first, second = receipt["audit_signature"]["proof"]
    assert (first["verificationMethod"], second["verificationMethod"]) == (did, did_of(key))
    check(receipt, first)
    check(receipt, second, [first])


def test_a_signature_made_elsewhere_verifies_here():
    receipt, key = json.loads(rulemint(*RUN).stdout), Ed25519PrivateKey.generate()
    proof = {
        "type": "DataIntegrityProof",
        "cryptosuite": "eddsa-jcs-2022",
        "proofPurpose": "assertionMethod",
        "verificationMethod": did_of(key),
    }
    proof["proofValue"] = "z" + base58.b58encode(key.sign(signed_bytes(receipt, proof, []))).decode()
    receipt["audit_signature"]["proof"] = proof
    assert rulemint("verify", "-", "--signer", did_of(key), stdin=json.dumps(receipt)).returncode == 0

    # The identity point as a key and as R, with S = 0, passes a lax check for every message.
    identity = (1).to_bytes(32, "little")
    proof["verificationMethod"] = "did:key:z" + base58.b58encode(b"\xed\x01" + identity).decode()
    proof["proofValue"] = "z" + base58.b58encode(identity + bytes(32)).decode()
    assert "does not hold" in rulemint("verify", "-", stdin=json.dumps(receipt)).stdout


def test_a_manifest_is_as_the_docs_say(tmp_path):
    table, path, key = ROOT / "examples/march.csv", tmp_path / "manifest.json", tmp_path / "key.pem"
    rulemint("keygen", "-o", key)
    lines = rulemint("batch", "transfer-fee", table, "--manifest", path, "--key", key).stdout.splitlines()
    manifest, receipts = json.loads(path.read_text()), [json.loads(line) for line in lines]
    for receipt in [manifest, *receipts]:
        check(receipt, receipt["audit_signature"]["proof"])
    digests = b"".join(sha256(rfc8785.dumps(receipt)).digest() for receipt in receipts)
    assert manifest["output_payload"]["receipts"]["digest"] == sha256(digests).hexdigest()
    assert manifest["policy_parameters"]["inputs"][0]["digest"] == "sha256:" + sha256(table.read_bytes()).hexdigest()

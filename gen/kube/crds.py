"""Which kind a CustomResourceDefinition defines."""

from gen.values.field import Field

CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")


def defined_kind(crd: Field) -> tuple[str, str]:
    """The group and the kind."""
    return crd["spec"]["group"].text, crd["spec"]["names"]["kind"].text

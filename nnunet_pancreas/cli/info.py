"""`nnunet-pancreas info`."""

from nnunet_pancreas.cli.console import say
from nnunet_pancreas.errors import PancreasError


def info() -> None:
    """List the trainers and check the set-up."""
    from nnunet_pancreas.nnunet.setup_check import check_setup

    findings = check_setup()
    for finding in findings:
        say(f"{finding.subject:<21}{finding.text}")
    if faults := [finding.subject for finding in findings if finding.is_fault]:
        raise PancreasError(f"The set-up does not work: see {', '.join(faults)} above.")

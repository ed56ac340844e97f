"""The one step runner behind every front end: wait, look, judge, ask, send, and check the result."""

from pointsay.runner.collaborators import Guard, Interrupted, TargetStore
from pointsay.runner.policy import Policy, StepOptions
from pointsay.runner.prompter import Answer, Approve, Correct, Prompter, Question, Skip
from pointsay.runner.step_result import StepResult
from pointsay.runner.step_runner import StepRunner

__all__ = [
    "Answer",
    "Approve",
    "Correct",
    "Guard",
    "Interrupted",
    "Policy",
    "Prompter",
    "Question",
    "Skip",
    "StepOptions",
    "StepResult",
    "StepRunner",
    "TargetStore",
]

"""The compiler: from `.qw` files to diagnostics and a bundle."""

from ..dsl.diagnostics import Diagnostic, Source, Span
from .bundle import Bundle, bundle_text
from .driver import Compilation, CompileError, compile_path, compile_project, compile_text
from .project import Project, read_project
from .rendering import render

__all__ = [
    "Bundle",
    "Compilation",
    "CompileError",
    "Diagnostic",
    "Project",
    "Source",
    "Span",
    "bundle_text",
    "compile_path",
    "compile_project",
    "compile_text",
    "read_project",
    "render",
]

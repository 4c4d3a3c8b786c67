#!/usr/bin/env python3
"""Builds the proofreading page as a folder of static files, with the engine in WebAssembly."""

import argparse
import gzip
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WEB = ROOT / "web"
BUILDS = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "wasm"
TARGET = "wasm32-unknown-unknown"
CONDA_RUST = "1.96"
# Each engine's file, and the features that it is built with.
ENGINES = {"engine.wasm": "", "engine-relaxed.wasm": "relaxed-simd"}
MODELS = ["fast", "best"]
# Some hosts refuse files of 25 MiB.
PART_BYTES = 16 << 20
PAGE_SUFFIXES = {".html", ".css", ".js", ".svg"}
SERVICE_WORKER = "offline.js"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("out", type=Path, nargs="?", default=ROOT / "target/site", help="[target/site]")
    out = options.parse_args().out.resolve()
    if out.exists() and not is_replaceable(out):
        options.error(f"{out} holds files that this script did not build; name a new or an empty folder")
    environment = toolchain()
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        copy_page(site)
        for name, features in ENGINES.items():
            shutil.copyfile(build_engine(environment, features), site / "wasm" / name)
        models = {name: pack_model(name, site / "wasm") for name in MODELS}
        (site / "wasm/models.json").write_text(json.dumps(models), "utf-8")
        write_service_worker(site)
        install(site, out)
    print(f"Built {out}. Copy it to any static host, or try it: python3 -m http.server -d {out}")


def toolchain() -> dict[str, str]:
    """An environment whose Rust has the target: the user's own, or else conda-forge's."""
    if shutil.which("rustc"):
        query = ["rustc", "--print", "target-libdir", "--target", TARGET]
        if Path(subprocess.check_output(query, text=True, cwd=ROOT).strip()).is_dir():
            return dict(os.environ)
    prefix = BUILDS / "toolchain"
    if not (prefix / "lib/rustlib" / TARGET).is_dir():
        if not shutil.which("micromamba"):
            sys.exit(f"Rust cannot build WebAssembly yet. Run: rustup target add {TARGET}")
        print(f"Rust has no {TARGET} target, so conda-forge's goes into {prefix}", flush=True)
        packages = [f"rust={CONDA_RUST}", f"rust-std-{TARGET}={CONDA_RUST}"]
        run(["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge", *packages])
    return {**os.environ, "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def build_engine(environment: dict[str, str], features: str) -> Path:
    # Panic messages would otherwise publish the paths of whoever builds.
    flags = ["-Ctarget-feature=+simd128", "-Cstrip=symbols", f"--remap-path-prefix={Path.home()}=~"]
    cargo = shutil.which("cargo", path=environment["PATH"]) or "cargo"
    command = [cargo, "build", "--locked", "--release", "--package", "judou-wasm", "--features", features]
    command += ["--target", TARGET, "--target-dir", str(BUILDS)]
    run(command, {**environment, "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags)})
    return BUILDS / TARGET / "release/judou_wasm.wasm"


def run(command: list[str], environment: dict[str, str] | None = None) -> None:
    if subprocess.run(command, env=environment, cwd=ROOT).returncode != 0:
        sys.exit(f"{Path(command[0]).name} failed")


def copy_page(site: Path) -> None:
    """The files that `judou serve` sends, with the other back end."""
    for file in WEB.rglob("*"):
        path = file.relative_to(WEB)
        if file.suffix in {*PAGE_SUFFIXES, ".LICENSE"}:
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, site / path)
    (site / "backend.js").write_text('export { connect } from "./wasm/backend.js";\n', "utf-8")
    for licence in ROOT.glob("LICENSE-*"):
        shutil.copyfile(licence, site / licence.name)


def pack_model(name: str, folder: Path) -> dict[str, object]:
    """Compresses a model, which hosts would not, into parts whose names change when it does."""
    model = (ROOT / "checkpoints" / f"{name}.safetensors").read_bytes()
    stem, packed = f"{name}-{digest(model)}", gzip.compress(model, compresslevel=6, mtime=0)
    parts: list[str] = []
    for start in range(0, len(packed), PART_BYTES):
        parts.append(f"{stem}-{len(parts)}.bin")
        (folder / parts[-1]).write_bytes(packed[start : start + PART_BYTES])
    return {"key": stem, "parts": parts, "bytes": len(packed)}


def write_service_worker(site: Path) -> None:
    """Moves it to the top, since it can serve only what lies below it, and tells it what to keep."""
    source = (site / "wasm" / SERVICE_WORKER).read_text("utf-8")
    (site / "wasm" / SERVICE_WORKER).unlink()
    files = [path for path in listing(site) if Path(path).suffix in {*PAGE_SUFFIXES, ".json", ".wasm"}]
    version = digest(b"".join((site / path).read_bytes() for path in files))
    header = f"const SITE = {json.dumps({'version': version, 'files': files})};\n"
    (site / SERVICE_WORKER).write_text(header + source, "utf-8")


def is_replaceable(out: Path) -> bool:
    return out.is_dir() and (not any(out.iterdir()) or (out / "wasm/models.json").is_file())


def install(site: Path, out: Path) -> None:
    """Replaces an earlier build. What was put beside it, such as a CNAME file or .git, stays."""
    for part in out.glob("wasm/*.bin"):
        part.unlink()
    for path in listing(site):
        (out / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / path, out / path)


def listing(folder: Path) -> list[str]:
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


if __name__ == "__main__":
    main()

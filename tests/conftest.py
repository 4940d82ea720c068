import os
import runpy
import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def network_log(tmp_path_factory):
    """Guards this process and every Python that it starts."""
    guard, log = Path(__file__).parent / "offline" / "sitecustomize.py", tmp_path_factory.mktemp("network") / "log"
    log.touch()
    opted_out = os.environ.get("OPENVINO_TELEMETRY_OPTOUT")  # by our own modules, when they were collected
    os.environ[runpy.run_path(str(guard))["LOG_VARIABLE"]] = str(log)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(guard.parent), os.environ.get("PYTHONPATH")]))
    if opted_out:
        os.environ["OPENVINO_TELEMETRY_OPTOUT"] = opted_out
    return log


@pytest.fixture(autouse=True)
def offline(network_log):
    """Fails a test that tried the network, even if a library swallowed the refusal."""
    yield network_log
    attempts = network_log.read_text(encoding="utf-8")
    network_log.write_text("")
    assert not attempts


@pytest.fixture
def files_limited_to():
    """Within `with files_limited_to(size_bytes)`, a longer file fails as it would on a full disk."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limit(size_bytes):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limit


@pytest.fixture(scope="session")
def real_data():
    """The folder of public test data; tests that use it skip without one."""
    folder = os.environ.get("NNUNET_PANCREAS_TEST_DATA")
    if not folder:
        pytest.skip("NNUNET_PANCREAS_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def unpacked(real_data, tmp_path_factory):
    """unpacked("dicom/ge-5mm") is a folder with that archive's content. Do not write to it."""
    folders = {}

    def unpack(name):
        if name not in folders:
            folders[name] = tmp_path_factory.mktemp(Path(name).name)
            with tarfile.open(real_data / f"{name}.tar.xz") as archive:
                archive.extractall(folders[name], filter="data")
        return folders[name]

    return unpack

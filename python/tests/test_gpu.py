"""The `device` keyword. `PLUGDP_TEST_GPU` says that the build has the `gpu` feature and an adapter."""

import os

import plugdp
import pytest

has_gpu = "PLUGDP_TEST_GPU" in os.environ
requires_gpu = pytest.mark.skipif(not has_gpu, reason="needs the gpu feature")


def test_device_keywords_are_validated():
    problem = plugdp.cycle("3x3")
    assert problem.count(device="cpu") == 13
    assert problem.plan(device="cpu").device_memory_bytes is None
    with pytest.raises(plugdp.InputError, match="unknown device `cuda`"):
        problem.count(device="cuda")
    with pytest.raises(plugdp.InputError, match='device_memory= needs device="gpu"'):
        problem.count(device_memory="1G")


@pytest.mark.skipif(has_gpu, reason="needs a build without the gpu feature")
def test_gpu_is_rejected_by_a_build_without_it():
    with pytest.raises(plugdp.InputError, match="no GPU support"):
        plugdp.cycle("3x3").count(device="gpu")


@requires_gpu
def test_gpu_agrees_with_the_cpu(caplog):
    problem = plugdp.cycle("10x10")
    fractions = []
    assert problem.count(device="gpu", progress=fractions.append) == problem.count()
    assert sum(fractions) == pytest.approx(1)
    assert problem.count_part(1, 2, device="gpu") == problem.count_part(1, 2)
    assert problem.plan(device="gpu").device_memory_bytes > 0
    assert "runs on the CPU" not in caplog.text

    assert plugdp.cycle("3x3").count(device="gpu") == 13
    assert "runs on the CPU" in caplog.text
    with pytest.raises(plugdp.TooLargeError, match="device memory limit exceeded"):
        plugdp.cycle("30x30").count(device="gpu", device_memory="1G")


@requires_gpu
def test_gpu_is_rejected_in_a_forked_child():
    problem = plugdp.cycle("3x3")
    problem.count(device="gpu")
    if (child := os.fork()) == 0:
        try:
            problem.count(device="gpu")
        except plugdp.InputError:
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0

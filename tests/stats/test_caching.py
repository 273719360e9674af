import runpy

from numba.core import caching

from fitreport.stats import kernels, logit_kernels


def test_the_kernels_load_where_no_folder_can_hold_their_cache(monkeypatch):
    def refuse(self):
        raise PermissionError

    # File modes would not stop root, as whom tests may run.
    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert runpy.run_path(kernels.__file__)["draw"].stats.cache_path is None
    assert runpy.run_path(logit_kernels.__file__)["derivatives"].stats.cache_path is None

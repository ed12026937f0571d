import pytest

from rparity import RScript


@pytest.fixture(scope="module")
def in_r(request, tmp_path_factory):
    """The values of a test module's R_CODE, from one run of live R."""
    path = tmp_path_factory.mktemp("diff") / "values.R"
    setup = getattr(request.module, "R_SETUP", "")
    path.write_text(f"codes = ''\n{setup}\nfound = lapply(codes, function(x) eval(str2lang(x)))")
    codes = list(dict.fromkeys(request.module.R_CODE))
    found = RScript(path).run(set={"codes": codes}).exact["found"]
    return dict(zip(codes, found.data, strict=True)).__getitem__

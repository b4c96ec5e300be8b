from tests.support.processes import environment, nident


def test_an_account_and_its_token_can_be_made_before_the_first_start(tmp_path):
    env = environment() | {"NIDENT_HOME": str(tmp_path / "home")}
    nident("adduser", "first", "--manager", "--password-stdin", input="a long secret\n", env=env)
    [token] = nident("token", "first", env=env).stdout.splitlines()
    assert token.startswith("nident_")
    again = nident("adduser", "first", "--password-stdin", input="x\n", env=env, check=False)
    assert again.returncode == 1
    assert "already exists" in again.stderr

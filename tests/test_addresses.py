import re

import pytest

from raq2sql.model.addresses import masked, masked_message, same_page, secret_hider

SECRET = "Zx81kQpL0aa7TTb3m9Yw"
SHOP = "https://shop.example"


@pytest.mark.parametrize(
    "written",
    [
        "/p?id=5&api_key=@&q=pan",
        "/p#access_token=@&token_type=bearer",
        "/#/orders?authToken=@",
        "/p;jsessionid=@/more?id=5",
        "/p?a=1;PHPSESSID=@",
        "/p?user%5Bpassword%5D=@",
        "/f?X-Amz-Credential=@&X-Amz-Date=20240101&X-Amz-Signature=@",
        "/f?sv=2022&sig=@",
        "/p?key=@",
        "/back?code=@&state=1",
        "/login?next=/p?token=@",
        "/login?next=%2Fp%3Fid%3D5%26token%3D@",
        "/a?u=%2Fb%3Fu%3D%252Fc%253Fsession%253D@",
    ],
)
def test_a_secret_is_masked_and_the_rest_is_kept(written):
    once = masked(SHOP + written.replace("@", SECRET))
    assert re.sub(r"masked-[0-9a-f]{12}", "@", once) == SHOP + written
    assert masked(once) == once


@pytest.mark.parametrize(
    "name",
    [
        f"{SHOP}/p?key=kettle&q=token&code=DE&author=Ann&session=2023-24&token=",
        f"{SHOP}/p?key=stainless-steel-kettle-2000&q=a%20b+c&mail=a@b.example#token",
        f"{SHOP}/@ann/p?id={SECRET}",
        "/saved/what?token=1.html",
        "http://[broken",
    ],
)
def test_ordinary_names_stay_as_they_are(name):
    assert masked(name) == name


def test_logins_and_web_tokens_are_hidden_wherever_they_stand():
    assert masked("https://ann:p@ss@shop.example/?u=ftp://bo:pw@x.example/") == f"{SHOP}/?u=ftp://x.example/"
    assert "eyJ" not in masked(f"{SHOP}/in/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln?t=1")


def test_masks_keep_pages_apart_and_never_change():
    assert [masked(f"{SHOP}/?token={token}").partition("=")[2] for token in ("a", "b", SECRET)] == [
        "masked-a845d4ac9f38",
        "masked-dd4300905ecd",
        "masked-9880be92b2a2",
    ]


def test_addresses_in_a_message_are_masked():
    url = f"{SHOP}/p?token={SECRET}"
    assert masked_message(f'went to "{url}", then ({url}).') == 'went to "{0}", then ({0}).'.format(
        masked(url)
    )


def test_a_page_that_repeats_its_secrets_has_them_masked():
    url = f"{SHOP}/p?token={SECRET}%2F&api_key=a"
    hide = secret_hider(url)
    assert hide(url + "#top") == masked(url) + "#top"
    assert SECRET not in hide(f"/share?u=%3Ft%3D{SECRET}%252f")
    assert hide("a banana?api_key=ab") == "a banana?api_key=ab"
    assert secret_hider(f"{SHOP}/?token=ethereum")("/coins/ethereum") == "/coins/ethereum"
    assert secret_hider(f"{SHOP}/p?id=5") is None


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("/p?id=5", "/p?id=6", False),
        ("/p?id=5", "/p", False),
        ("/p", "/login", False),
        ("/p?session=2023", "/p?session=2024", False),
        ("/p?sid=5", "/p?sid=6", False),
        (f"/p?token={SECRET}", f"/p?token={SECRET}2", False),
        (f"/p?id=5&session={SECRET}", f"/p?session={SECRET}2&id=5", True),
        (f"/p;jsessionid={SECRET}", "/p", True),
        ("/caf%C3%A9/?utm_source=mail&gclid=1#top", "/café", True),
    ],
)
def test_same_page(one, other, is_same):
    assert same_page(masked(SHOP + one), masked(SHOP + other)) is is_same


def test_a_host_or_port_is_another_page_but_https_is_not():
    assert same_page("http://shop.example", "https://www.shop.example/")
    assert not same_page(SHOP, "https://other.example") and not same_page(SHOP, SHOP + ":8443")

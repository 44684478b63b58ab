def test_health_needs_no_sign_in(client):
    client.logout()
    assert client.get("/health/").json() == {"database": "ok"}

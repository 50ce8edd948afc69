"""With no kernel compiled yet."""

from playwright.sync_api import expect

from tests.support.servers import Server, wait_for


def test_the_page_says_why_it_waits_and_an_early_feed_loses_nothing(tmp_path, tablet, game, expected):
    server = Server(tmp_path, env={"NUMBA_CACHE_DIR": str(tmp_path / "kernels")})
    server.launch()
    try:
        wait_for(lambda: "A first start compiles" in server.output, 60)
        assert server.http.get("/readyz").status_code == 503
        assert server.http.get("/v1/games").json() == {"games": []}
        page = tablet(server.url)
        expect(page.get_by_role("main")).to_contain_text("A first start compiles the engine")
        server.feed(game, "early")
        assert server.events("early") == expected
        assert server.http.get("/readyz").is_success
        expect(page.get_by_role("banner")).to_contain_text("HAR")
        page.close()
    finally:
        server.close()


def test_it_can_be_stopped_while_it_compiles(tmp_path):
    server = Server(tmp_path, env={"NUMBA_CACHE_DIR": str(tmp_path / "kernels")})
    server.launch()
    try:
        wait_for(lambda: "A first start compiles" in server.output, 60)
        wait_for(lambda: server.http.get("/healthz").is_success)
        assert server.stop() == 0
        assert "Traceback" not in server.output and "is ready" not in server.output
    finally:
        server.close()

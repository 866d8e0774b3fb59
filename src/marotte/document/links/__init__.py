"""The protocols of links and ports. Their kinds are in marotte.links."""

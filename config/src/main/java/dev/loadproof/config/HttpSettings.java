package dev.loadproof.config;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/** Where the services listen, and who may call them. */
public record HttpSettings(String host, List<Token> tokens) {

    /** A bearer token, with a name for the people who manage it. */
    public record Token(String name, String secret) {
        @Override
        public String toString() {
            return name;
        }
    }

    static HttpSettings read(Setting http) {
        http.allowOnly("host", "tokens");
        return new HttpSettings(
                requireNonNullElse(http.textOrNull("host"), "127.0.0.1"),
                http.section("tokens").items().stream()
                        .map(HttpSettings::tokenIn)
                        .toList());
    }

    private static Token tokenIn(Setting token) {
        Setting secret = token.allowOnly("name", "token").required("token");
        if (secret.text().isBlank()) {
            throw secret.mustBe("a secret that is not empty");
        }
        return new Token(token.required("name").text(), secret.text());
    }
}

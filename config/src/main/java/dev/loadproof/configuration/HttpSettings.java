package dev.loadproof.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.model.reference.TableReference;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the services listen, and who may call them.
 *
 * @param publicUrl where people reach the web report, for the links in alerts
 */
public record HttpSettings(
        String host, List<Token> tokens, @Nullable String publicUrl) {
    /** What a token may do. Each role includes those before it. */
    public enum TokenRole {
        READ("read results"),
        ROWS("see differing rows"),
        RUN("run and load");

        private final String wording;

        TokenRole(String wording) {
            this.wording = wording;
        }

        public String wording() {
            return wording;
        }
    }

    /**
     * A bearer token, with a name for the people who manage it.
     *
     * @param tables the patterns of the tables that it may touch; null for all
     */
    public record Token(
            String name,
            String secret,
            TokenRole role,
            @Nullable List<TableReference> tables) {
        @Override
        public String toString() {
            return name;
        }
    }

    static HttpSettings read(Setting http) {
        http.allowOnly("host", "tokens", "public-url");
        List<Token> tokens = new ArrayList<>();
        for (Setting item : http.section("tokens").items()) {
            Token token = tokenIn(item);
            if (tokens.stream().anyMatch(known -> known.secret.equals(token.secret))) {
                throw item.error("the token " + token + " has the same secret as another. Give each its own.");
            }
            if (tokens.stream().anyMatch(known -> known.name.equals(token.name))) {
                throw item.error("two tokens are named " + token + ". Give each its own name.");
            }
            tokens.add(token);
        }
        return new HttpSettings(
                requireNonNullElse(http.textOrNull("host"), "127.0.0.1"),
                tokens,
                http.find("public-url")
                        .map(url -> urlIn(url).toString().replaceAll("/+$", ""))
                        .orElse(null));
    }

    /** Where this machine reaches a service on that port. */
    public String localUrl(int port) {
        String reachable = host.equals("0.0.0.0") || host.equals("::")
                ? "127.0.0.1"
                : host.matches("[^\\[].*:.*|:.*") ? "[" + host + "]" : host;
        return "http://" + reachable + ":" + port;
    }

    /** The complaint leaves the value out, since a webhook's URL is a secret. */
    static URI urlIn(Setting url) {
        LoadproofException complaint = url.mustBe("an http or https URL");
        try {
            URI parsed = new URI(url.text().strip());
            if (parsed.getHost() == null || !String.valueOf(parsed.getScheme()).matches("https?")) {
                throw complaint;
            }
            return parsed;
        } catch (URISyntaxException e) {
            throw complaint;
        }
    }

    /** The Authorization header for a URL that has a user and a password before its host. */
    static Optional<String> basicLoginIn(URI url) {
        return Optional.ofNullable(url.getUserInfo())
                .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }

    private static Token tokenIn(Setting token) {
        Setting secret = token.allowOnly("name", "token", "role", "tables").required("token");
        if (secret.text().isBlank()) {
            throw secret.mustBe("a secret that is not empty");
        }
        return new Token(
                token.required("name").text(),
                secret.text().strip(),
                token.find("role").map(role -> role.choice(TokenRole.class)).orElse(TokenRole.RUN),
                token.find("tables")
                        .filter(tables -> !tables.texts().contains("*"))
                        .map(tables -> tables.items().stream()
                                .map(table -> table.parsedBy(TableReference::parse))
                                .toList())
                        .orElse(null));
    }
}

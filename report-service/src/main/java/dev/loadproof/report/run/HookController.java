package dev.loadproof.report.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.HookSettings;
import dev.loadproof.configuration.HttpSettings;
import dev.loadproof.model.Ids;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.platform.http.Problems;
import dev.loadproof.report.result.Documents;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;
import tools.jackson.core.JacksonException;

/** Checks a pair when a hosted tool calls. Such tools cannot send a token, so each hook has a secret, which is good for nothing else. */
@RestController
public record HookController(Config config, Runs runs) {
    private static final String HMAC = "HmacSHA256";

    /** A call that starts nothing is answered with 200, since tools switch off a webhook that fails. */
    @PostMapping("/api/v1/hooks/{name}")
    ResponseEntity<Map<String, String>> fire(
            HttpServletRequest call, @PathVariable String name, @RequestHeader HttpHeaders headers) throws IOException {
        String body = Bodies.text(call.getInputStream());
        HookSettings hook = config.hooks().get(name);
        if (hook == null || !knowsSecret(hook, secretIn(call.getQueryString()), headers, body)) {
            throw Problems.refusal(
                    HttpStatus.UNAUTHORIZED,
                    "No hook has this name and secret. Check both under hooks in loadproof.yml, and sign the body or add ?secret= to the URL, with any & # or % of the secret percent-encoded.");
        }
        Optional<String> unmet = hook.when().entrySet().stream()
                .filter(condition -> !condition.getValue().contains(memberOf(body, condition.getKey())))
                .map(condition -> condition.getKey() + " is not " + String.join(" or ", condition.getValue()))
                .findFirst();
        if (unmet.isPresent()) {
            return ResponseEntity.ok(Map.of("ignored", unmet.get()));
        }
        RunRequest request =
                new RunRequest(Signals.HOOK_RUN + Ids.random(), Instant.now(), hook.pair(), null, null, Map.of());
        runs.start(request, new Caller("hook " + name, HttpSettings.TokenRole.RUN, null));
        return ResponseEntity.accepted().body(Map.of("runId", request.runId()));
    }

    /** The servlet's parameters would use up a body that is labelled as a form, as curl's is, and read a base64 secret's + as a space. */
    private static String secretIn(@Nullable String query) {
        String written = UriComponentsBuilder.newInstance()
                .query(requireNonNullElse(query, ""))
                .build()
                .getQueryParams()
                .getFirst("secret");
        try {
            return UriUtils.decode(requireNonNullElse(written, ""), UTF_8);
        } catch (IllegalArgumentException strayPercent) {
            return "";
        }
    }

    /** Fivetran and dbt Cloud sign the body, each in its own header. Airbyte can only call a URL. */
    private static boolean knowsSecret(HookSettings hook, String inUrl, HttpHeaders headers, String body) {
        String authorization = requireNonNullElse(headers.getFirst(HttpHeaders.AUTHORIZATION), "");
        String signature = requireNonNullElse(headers.getFirst("X-Fivetran-Signature-256"), authorization);
        return isEqual(inUrl, hook.secret())
                || isEqual(authorization, "Bearer " + hook.secret())
                || isEqual(Names.fold(signature), signatureOf(body, hook.secret()));
    }

    private static boolean isEqual(String offered, String expected) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    private static String signatureOf(String body, String secret) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), HMAC));
            return HexFormat.of().formatHex(mac.doFinal(body.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + HMAC, e);
        }
    }

    private static String memberOf(String body, String dottedPath) {
        try {
            return Documents.JSON
                    .readTree(body)
                    .at("/" + dottedPath.replace('.', '/'))
                    .asString("");
        } catch (JacksonException notJson) {
            return "";
        }
    }
}

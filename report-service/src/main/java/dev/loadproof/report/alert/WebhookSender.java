package dev.loadproof.report.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.configuration.ReceiverSettings;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.store.Store;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Takes one receiver's messages to it. Its URL is a secret, so no log line has it. */
public final class WebhookSender {
    /** @param isFinal whether the same message would be refused again */
    private record Obstacle(String what, boolean isFinal, Duration retryAfter) {
        Obstacle(String what) {
            this(what, false, Duration.ZERO);
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(WebhookSender.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);
    private static final Set<Integer> ASKS_FOR_ANOTHER_TRY = Set.of(408, 425, 429);
    private static final int LONGEST_ANSWER = 200;

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(java.net.ProxySelector.getDefault())
            .build();
    private final ReceiverSettings receiver;
    private final Outbox outbox;
    private final Supplier<String> site;
    private final Counter sent;
    private final Counter failures;

    public WebhookSender(Store store, ReceiverSettings receiver, Supplier<String> site, MeterRegistry meters) {
        this.receiver = receiver;
        this.outbox = new Outbox(store, receiver);
        this.site = site;
        String label = receiver instanceof AlertSettings alerts ? String.valueOf(alerts.number()) : receiver.id();
        this.sent = meters.counter("loadproof.alert.messages", "receiver", label);
        this.failures = meters.counter("loadproof.alert.failures", "receiver", label);
    }

    /** Tries the messages that are due, in their order. */
    public void deliver(Supplier<Instant> clock) {
        while (!Thread.currentThread().isInterrupted()) {
            Outbox.Claim claim = outbox.claim(clock.get()).orElse(null);
            if (claim == null) {
                return;
            }
            post(claim, clock)
                    .ifPresentOrElse(obstacle -> failed(claim, obstacle, clock.get()), () -> delivered(claim));
        }
    }

    private String bodyOf(Outbox.Claim claim) {
        return receiver instanceof AlertSettings alerts
                ? Message.of(claim.messageId(), Alert.in(claim.documents()), site.get())
                        .bodyFor(alerts.type())
                : claim.documents().get(0);
    }

    private void delivered(Outbox.Claim claim) {
        sent.increment();
        outbox.delivered(claim);
        LOG.atLevel(receiver instanceof AlertSettings ? Level.INFO : Level.DEBUG)
                .log(
                        "The {} took message {} with {} alerts.",
                        receiver,
                        claim.messageId(),
                        claim.documents().size());
    }

    private void failed(Outbox.Claim claim, Obstacle obstacle, Instant now) {
        failures.increment();
        if (obstacle.isFinal) {
            outbox.setAside(claim, now, "The receiver " + obstacle.what + ".");
            LOG.warn(
                    "The {} {}. Message {} is set aside; /api/v1/alerts/set-aside lists it.",
                    receiver,
                    obstacle.what,
                    claim.messageId());
            return;
        }
        outbox.failed(claim, now, obstacle.retryAfter);
        if (Integer.bitCount(claim.tries()) == 1) {
            LOG.warn(
                    "The {} {} at try {}. Its messages are kept and will be sent again.",
                    receiver,
                    obstacle.what,
                    claim.tries());
        }
    }

    private Optional<Obstacle> post(Outbox.Claim claim, Supplier<Instant> clock) {
        // Only the beginning of an answer is kept, however long it is.
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> answer = http.sendAsync(
                HttpRequest.newBuilder(receiver.url())
                        .header("Content-Type", "application/json")
                        .header("Idempotency-Key", claim.messageId())
                        .headers(headersOf(receiver))
                        .POST(HttpRequest.BodyPublishers.ofString(bodyOf(claim)))
                        .build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk ->
                        chunk.filter(bytes -> body.size() < 10 * LONGEST_ANSWER).ifPresent(body::writeBytes)));
        try {
            HttpResponse<Void> response = answer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            int status = response.statusCode();
            return status / 100 == 2
                    ? Optional.empty()
                    : Optional.of(new Obstacle(
                            "answered with status " + status + quoted(body.toString(UTF_8)),
                            status < 500 && !ASKS_FOR_ANOTHER_TRY.contains(status),
                            response.headers()
                                    .firstValue("Retry-After")
                                    .map(value -> pauseIn(value, clock.get()))
                                    .orElse(Duration.ZERO)));
        } catch (ExecutionException e) {
            return Optional.of(new Obstacle("could not be reached ("
                    + requireNonNullElse(e.getCause(), e).getClass().getSimpleName() + ")"));
        } catch (TimeoutException e) {
            return Optional.of(new Obstacle("did not answer in " + PATIENCE.toSeconds() + " s"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of(new Obstacle("had not answered when the service stopped"));
        } finally {
            answer.cancel(true);
        }
    }

    /** Slack names its reason in the body. Other servers repeat the address or the credentials there. */
    private String quoted(String body) {
        String text = body.strip();
        String secrets = receiver.url().getRawPath() + "/"
                + requireNonNullElse(receiver.url().getRawQuery(), "") + "/"
                + requireNonNullElse(receiver.authorization(), "");
        for (String secret : secrets.split("[/&= ]", -1)) {
            text = secret.length() < 8 ? text : text.replace(secret, Disclosure.MASK);
        }
        return text.isEmpty()
                ? ""
                : " (" + Terminal.visible(text.substring(0, Math.min(text.length(), LONGEST_ANSWER))) + ")";
    }

    /** The header holds seconds or a date. */
    private static Duration pauseIn(String retryAfter, Instant now) {
        try {
            Duration asked = retryAfter.matches("\\d{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(retryAfter))
                    : Duration.between(
                            now,
                            ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toInstant());
            return Collections.min(List.of(asked, LONGEST_RETRY_AFTER));
        } catch (DateTimeParseException unreadable) {
            return Duration.ZERO;
        }
    }

    private static String[] headersOf(ReceiverSettings receiver) {
        String authorization = receiver.authorization();
        return authorization == null
                ? new String[] {"User-Agent", "Loadproof"}
                : new String[] {"User-Agent", "Loadproof", "Authorization", authorization};
    }
}

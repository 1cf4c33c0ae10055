package dev.loadproof.report.alert;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.configuration.AlertSettings;
import dev.loadproof.report.store.Store;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one receiver's messages to it. Its URL is a secret, so no log line has it. */
public final class WebhookSender {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookSender.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(java.net.ProxySelector.getDefault())
            .build();
    private final AlertSettings receiver;
    private final Outbox outbox;
    private final Supplier<String> site;
    private final Counter sent;
    private final Counter failures;

    public WebhookSender(Store store, AlertSettings receiver, Supplier<String> site, MeterRegistry meters) {
        this.receiver = receiver;
        this.outbox = new Outbox(store, receiver);
        this.site = site;
        this.sent = meters.counter("loadproof.alert.messages", "receiver", String.valueOf(receiver.number()));
        this.failures = meters.counter("loadproof.alert.failures", "receiver", String.valueOf(receiver.number()));
    }

    /** Tries one message, if one is due. */
    public void deliver(Supplier<Instant> clock) {
        outbox.claim(clock.get())
                .ifPresent(claim -> post(Message.of(claim.messageId(), claim.alerts(), site.get()))
                        .ifPresentOrElse(
                                obstacle -> {
                                    failures.increment();
                                    outbox.failed(claim, clock.get());
                                    if (Integer.bitCount(claim.tries()) == 1) {
                                        LOG.warn(
                                                "The {} {} at try {}. Its alerts are kept and will be sent again.",
                                                receiver,
                                                obstacle,
                                                claim.tries());
                                    }
                                },
                                () -> {
                                    sent.increment();
                                    outbox.delivered(claim);
                                    LOG.info(
                                            "The {} took message {} with {} alerts.",
                                            receiver,
                                            claim.messageId(),
                                            claim.alerts().size());
                                }));
    }

    /** Returns what went wrong, if anything. */
    private Optional<String> post(Message message) {
        CompletableFuture<HttpResponse<Void>> answer = http.sendAsync(
                HttpRequest.newBuilder(receiver.url())
                        .header("Content-Type", "application/json")
                        .header("Idempotency-Key", message.id())
                        .headers(headersOf(receiver))
                        .POST(HttpRequest.BodyPublishers.ofString(message.bodyFor(receiver.type())))
                        .build(),
                HttpResponse.BodyHandlers.discarding());
        try {
            int status = answer.get(PATIENCE.toSeconds(), TimeUnit.SECONDS).statusCode();
            return status / 100 == 2 ? Optional.empty() : Optional.of("answered with status " + status);
        } catch (ExecutionException e) {
            return Optional.of("could not be reached ("
                    + requireNonNullElse(e.getCause(), e).getClass().getSimpleName() + ")");
        } catch (TimeoutException e) {
            return Optional.of("did not answer in " + PATIENCE.toSeconds() + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of("had not answered when the service stopped");
        } finally {
            answer.cancel(true);
        }
    }

    private static String[] headersOf(AlertSettings receiver) {
        String authorization = receiver.authorization();
        return authorization == null
                ? new String[] {"User-Agent", "Loadproof"}
                : new String[] {"User-Agent", "Loadproof", "Authorization", authorization};
    }
}

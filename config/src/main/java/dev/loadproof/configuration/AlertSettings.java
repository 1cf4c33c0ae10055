package dev.loadproof.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One receiver of alerts.
 *
 * @param number its place in the configuration, which names it in logs, since the URL is a secret
 * @param groupWait how long it must be quiet before the alerts so far go out as one message
 */
public record AlertSettings(
        int number, Type type, URI url, @Nullable String authorization, Duration groupWait) {
    /** The form of the message. */
    public enum Type {
        WEBHOOK,
        SLACK
    }

    static List<AlertSettings> read(Setting alerts) {
        List<AlertSettings> receivers = new ArrayList<>();
        for (Setting alert : alerts.items()) {
            alert.allowOnly("type", "url", "authorization", "group-wait");
            Setting authorization = alert.section("authorization");
            if (!authorization.isNull() && !authorization.text().matches("[ -~]+")) {
                throw authorization.mustBe("the value of an Authorization header, such as Bearer ${TOKEN}");
            }
            URI url = HttpSettings.urlIn(alert.required("url"));
            receivers.add(new AlertSettings(
                    receivers.size() + 1,
                    alert.required("type").choice(Type.class),
                    url,
                    url.getUserInfo() == null
                            ? alert.textOrNull("authorization")
                            : "Basic "
                                    + Base64.getEncoder()
                                            .encodeToString(url.getUserInfo().getBytes(UTF_8)),
                    alert.durationOr("group-wait", Duration.ofSeconds(3))));
        }
        return receivers;
    }

    @Override
    public String toString() {
        return "alert receiver " + number + " (" + Names.fold(type.name()) + ")";
    }
}

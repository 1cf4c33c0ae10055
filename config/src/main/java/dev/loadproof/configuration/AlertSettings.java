package dev.loadproof.configuration;

import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.model.Ids;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One receiver of alerts.
 *
 * @param id what its queue goes by: its name, or else a hash of its type and URL
 * @param number its place in the configuration, which names it in logs, since the URL is a secret
 * @param groupWait how long it must be quiet before the alerts so far go out as one message
 */
public record AlertSettings(
        String id, int number, Type type, URI url, @Nullable String authorization, Duration groupWait)
        implements ReceiverSettings {
    /** The form of the message. */
    public enum Type {
        WEBHOOK,
        SLACK
    }

    static List<AlertSettings> read(Setting alerts) {
        List<AlertSettings> receivers = new ArrayList<>();
        for (Setting alert : alerts.items()) {
            alert.allowOnly("name", "type", "url", "authorization", "group-wait");
            Setting authorization = alert.section("authorization");
            if (!authorization.isNull() && !authorization.text().matches("[ -~]+")) {
                throw authorization.mustBe("the value of an Authorization header, such as Bearer ${TOKEN}");
            }
            URI url = HttpSettings.urlIn(alert.required("url"));
            Type type = alert.required("type").choice(Type.class);
            String name = alert.textOrNull("name");
            String identity = name != null ? Ids.derivedFrom(name) : Ids.derivedFrom(type.name(), url.toString());
            long twins = receivers.stream()
                    .filter(known -> known.id.startsWith(identity))
                    .count();
            if (twins > 0 && name != null) {
                throw alert.required("name").mustBe("a name that no other receiver has");
            }
            receivers.add(new AlertSettings(
                    identity + "-" + twins,
                    receivers.size() + 1,
                    type,
                    url,
                    HttpSettings.basicLoginIn(url).orElse(alert.textOrNull("authorization")),
                    alert.durationOr("group-wait", Duration.ofSeconds(3))));
        }
        return receivers;
    }

    @Override
    public String toString() {
        return "alert receiver " + number + " (" + Names.fold(type.name()) + ")";
    }
}

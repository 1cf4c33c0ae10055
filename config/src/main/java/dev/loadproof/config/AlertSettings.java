package dev.loadproof.config;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One receiver of alerts.
 *
 * @param number its place in the configuration, which names it in logs, since the URL is a secret
 * @param groupWait how long it must be quiet before the alerts so far go out as one message
 */
public record AlertSettings(int number, Type type, URI url, Duration groupWait) {
    /** The form of the message. */
    public enum Type {
        WEBHOOK,
        SLACK
    }

    static List<AlertSettings> read(Setting alerts) {
        List<AlertSettings> receivers = new ArrayList<>();
        for (Setting alert : alerts.items()) {
            alert.allowOnly("type", "url", "group-wait");
            receivers.add(new AlertSettings(
                    receivers.size() + 1,
                    alert.required("type").choice(Type.class),
                    HttpSettings.urlIn(alert.required("url")),
                    alert.find("group-wait").map(Setting::duration).orElse(Duration.ofSeconds(3))));
        }
        return receivers;
    }

    @Override
    public String toString() {
        return "alert receiver " + number + " (" + Names.fold(type.name()) + ")";
    }
}

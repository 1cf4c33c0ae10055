package dev.loadproof.fingerprint.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Json;
import dev.loadproof.config.Setting;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.schemas.wire.TableLoadedJson;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run was planned from, so that it can be planned again: a load, or else a request.
 *
 * @param every set for a scheduled check, which takes those of the pair's tables that have this full-check-every */
public record Origin(
        @Nullable TableLoaded load,
        @Nullable String pair,
        @Nullable String source,
        @Nullable String target,
        String options,
        @Nullable Duration every) {
    public static Origin of(TableLoaded load) {
        return new Origin(load, null, null, null, "{}", null);
    }

    public static Origin of(RunRequested request) {
        return new Origin(
                null, request.getPair(), request.getSource(), request.getTarget(), request.getOptions(), null);
    }

    public static Origin fromJson(String json) {
        Setting origin = Setting.ofRequest(json);
        return new Origin(
                origin.find("load")
                        .map(load -> TableLoadedJson.read(load.text().getBytes(UTF_8)))
                        .orElse(null),
                origin.textOrNull("pair"),
                origin.textOrNull("source"),
                origin.textOrNull("target"),
                origin.required("options").text(),
                origin.find("every").map(every -> Duration.parse(every.text())).orElse(null));
    }

    public String toJson() {
        Map<String, @Nullable String> members = new LinkedHashMap<>();
        members.put("load", load == null ? null : load.toString());
        members.put("pair", pair);
        members.put("source", source);
        members.put("target", target);
        members.put("options", options);
        members.put("every", every == null ? null : every.toString());
        return Json.write(members);
    }
}

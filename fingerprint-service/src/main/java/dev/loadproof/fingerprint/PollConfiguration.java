package dev.loadproof.fingerprint;

import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.poll.PollNote;
import dev.loadproof.fingerprint.poll.Poller;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.kafka.Pipeline;
import dev.loadproof.platform.kafka.Replayed;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.PollNoted;
import dev.loadproof.warehouse.Warehouses;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds poll-every to the fingerprint service. */
@Configuration(proxyBeanMethods = false)
class PollConfiguration {
    @Bean
    Poller poller() {
        return new Poller();
    }

    @Bean
    Replayed pollNotes(Poller poller) {
        return new Replayed("poll-notes", Topic.POLL_NOTED, event -> {
            PollNoted note = (PollNoted) event;
            poller.hear(new PollNote(
                    new PollNote.Subject(note.getKey(), note.getPair(), note.getTables()),
                    note.getAt(),
                    note.getUntil(),
                    note.getTokens(),
                    note.getLastCommits()));
        });
    }

    @Bean
    Polling polling(Config config, Warehouses warehouses, EventSink sink, Poller poller, Pipeline pipeline) {
        return new Polling(config, warehouses, sink, poller, pipeline);
    }

    static List<PollNoted> eventsOf(List<PollNote> notes) {
        return notes.stream()
                .map(note -> new PollNoted(
                        note.subject().key(),
                        note.subject().pair(),
                        note.subject().tables(),
                        note.at(),
                        note.until(),
                        note.tokens(),
                        note.lastCommits()))
                .toList();
    }
}

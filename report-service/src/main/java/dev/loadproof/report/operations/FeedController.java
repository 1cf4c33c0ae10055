package dev.loadproof.report.operations;

import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.run.ReportController;
import dev.loadproof.report.run.RunAccess;
import dev.loadproof.report.store.Feed;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
record FeedController(Feed feed, RunAccess access) {

    @GetMapping("/api/v1/verdicts")
    Feed.Page verdicts(
            Caller caller,
            @RequestParam(required = false) @Nullable Long after,
            @RequestParam(defaultValue = "1000") int limit) {
        Feed.Page page = feed.after(after, ReportController.pageSize(limit));
        return new Feed.Page(access.visible(caller, page.results()), page.position());
    }
}

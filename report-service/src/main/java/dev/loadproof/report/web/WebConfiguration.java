package dev.loadproof.report.web;

import dev.loadproof.report.estimate.ConfirmedRunsConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Adds the web report and its routes to the report service. */
@Configuration(proxyBeanMethods = false)
@Import({PageController.class, BrowseController.class, ExportController.class, ConfirmedRunsConfiguration.class})
public class WebConfiguration {}

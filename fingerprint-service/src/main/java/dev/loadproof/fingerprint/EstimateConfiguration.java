package dev.loadproof.fingerprint;

import org.springframework.context.annotation.Configuration;

/** Binds the estimator to its topic. */
@Configuration(proxyBeanMethods = false)
class EstimateConfiguration {}

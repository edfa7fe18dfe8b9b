# Keys and types of config.yaml. Names that depend on the code (models, methods and the stages'
# settings) are checked against it by workflow/lib/planning/config_checks.py.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [seeds, models, scenarios, methods, simulation, corruption, breakdown, datasets, settings]
properties:
  seeds: {$ref: "#/$defs/seeds"}
  models: {$ref: "#/$defs/names", minItems: 1}
  scenarios:
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [clean, u, u_ut]}
  methods:
    type: object
    additionalProperties: false
    required: [constant, varying]
    properties:
      constant: {$ref: "#/$defs/names", minItems: 1}
      varying: {$ref: "#/$defs/names", minItems: 1}
  simulation:
    type: object
    additionalProperties: {$ref: "#/$defs/simulation"}
  corruption:
    type: object
    required: [default]
    additionalProperties: {$ref: "#/$defs/corruption"}
  breakdown:
    type: object
    additionalProperties: false
    required: [models, methods, seeds, sweeps]
    properties:
      models: {$ref: "#/$defs/names", minItems: 1}
      methods: {$ref: "#/$defs/names", minItems: 1}
      seeds: {$ref: "#/$defs/seeds"}
      sweeps:
        type: object
        propertyNames: {enum: [share, outliers, noise]}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [levels]
          properties:
            levels: {type: array, minItems: 1, items: {$ref: "#/$defs/size"}}
            fixed: {$ref: "#/$defs/corruption"}
  generality:
    type: object
    additionalProperties: false
    required: [models, seeds, damages, trials]
    properties:
      models: {$ref: "#/$defs/names", minItems: 1}
      seeds: {$ref: "#/$defs/seeds"}
      damages:
        type: object
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            outliers: {$ref: "#/$defs/size"}
            noise: {$ref: "#/$defs/size"}
            share: {$ref: "#/$defs/share"}
            missing: {$ref: "#/$defs/share"}
            pattern: {$ref: "#/$defs/corruption/properties/pattern"}
            every: {type: object, additionalProperties: {type: integer, minimum: 1}}
            hole: {type: integer, minimum: 1}
      trials:
        type: object
        additionalProperties: false
        required: [seeds, cases, settings, without]
        properties:
          seeds: {$ref: "#/$defs/seeds"}
          cases: {type: string}
          settings: {$ref: "#/$defs/stages"}
          without: {anyOf: [{$ref: "#/$defs/names"}, {const: all}]}
  sampling:
    type: object
    additionalProperties: false
    properties:
      sweep:
        type: object
        additionalProperties: false
        properties:
          models: {$ref: "#/$defs/names", minItems: 1}
          seeds: {$ref: "#/$defs/seeds"}
          points: {$ref: "#/$defs/counts"}
          noise: {type: array, minItems: 1, items: {$ref: "#/$defs/size"}}
      cases:
        type: object
        additionalProperties: false
        properties:
          model: {type: string}
          seeds: {$ref: "#/$defs/seeds"}
          samplings: {$ref: "#/$defs/samplings"}
          published: {type: object, additionalProperties: {type: string}}
      intervals:
        type: object
        additionalProperties: false
        properties:
          models: {$ref: "#/$defs/names", minItems: 1}
          seeds: {$ref: "#/$defs/seeds"}
          samplings: {$ref: "#/$defs/samplings"}
          equations:
            type: object
            additionalProperties:
              type: object
              additionalProperties: false
              required: [equation, truth]
              properties:
                equation: {type: string}
                truth: {type: object, additionalProperties: {type: number}}
  benchmarks:
    type: object
    additionalProperties: false
    properties:
      peers:
        type: object
        additionalProperties: false
        properties:
          methods: {$ref: "#/$defs/names", minItems: 1}
          seeds: {$ref: "#/$defs/seeds"}
          corruptions: {type: object, additionalProperties: {$ref: "#/$defs/corruption"}}
          pysindy:
            type: object
            additionalProperties:
              type: object
              additionalProperties: false
              required: [order, windows, threshold]
              properties:
                order: {type: integer}
                windows: {type: object, required: [x, t], additionalProperties: {type: number}}
                threshold: {type: number}
      fields: {$ref: "#/$defs/names", minItems: 1}
      sizes: {type: object, additionalProperties: {$ref: "#/$defs/simulation/properties/points"}}
      methods: {$ref: "#/properties/methods"}
      samples:
        type: object
        additionalProperties: false
        properties:
          corruption: {$ref: "#/$defs/corruption"}
          counts: {type: object, additionalProperties: {$ref: "#/$defs/counts"}}
      large:
        type: object
        additionalProperties: false
        properties:
          in_memory:
            type: object
            additionalProperties: false
            properties:
              field: {type: string}
              sizes: {type: array, items: {$ref: "#/$defs/simulation/properties/points"}}
          porous_medium:
            type: object
            additionalProperties: false
            properties:
              points: {$ref: "#/$defs/simulation/properties/points"}
          beyond_memory:
            type: object
            additionalProperties: false
            properties:
              points: {$ref: "#/$defs/simulation/properties/points"}
              cap_gb: {type: number}
          hidden_feature:
            type: object
            additionalProperties: false
            properties:
              points: {$ref: "#/$defs/simulation/properties/points"}
              cap_gb: {type: number}
              places: {type: array, items: {type: array, items: {type: number}}}
  # supplement.schema.yaml has its keys.
  supplement: {type: object}
  datasets:
    type: object
    # A name becomes a folder.
    propertyNames: {type: string, pattern: "^[A-Za-z0-9_-]+$"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [files]
      properties:
        files: {$ref: "#/$defs/one_or_more"}
        methods: {$ref: "#/$defs/names", minItems: 1}
        read:
          type: object
          additionalProperties: false
          properties:
            var: {$ref: "#/$defs/one_or_more"}
            dims: {$ref: "#/$defs/names"}
            time: {type: string}
            fields: {type: [string, array], items: {type: string}}
            spacing: {type: object, additionalProperties: {type: number}}
            coords: {type: object, additionalProperties: {type: [string, array, object]}}
            origin: {type: object}
            select: {type: object}
            missing: {type: [number, string, array]}
            average: {type: object, additionalProperties: {type: integer, minimum: 1}}
            scalars:
              type: object
              additionalProperties: {type: [number, array], items: {type: number}}
            geometry: {enum: [flat, cylindrical, spherical, globe]}
            radius: {type: number, exclusiveMinimum: 0}
            errors: {type: [number, string, array, object]}
        search: {$ref: "#/$defs/search"}
        settings: {type: object, additionalProperties: {$ref: "#/$defs/stages"}}
  settings:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        search: {$ref: "#/$defs/search"}
        default: {$ref: "#/$defs/stages"}
        clean: {$ref: "#/$defs/stages"}
        u: {$ref: "#/$defs/stages"}
        u_ut: {$ref: "#/$defs/stages"}
        methods:
          type: object
          additionalProperties:
            type: object
            additionalProperties: false
            properties:
              search: {$ref: "#/$defs/search"}
              denoise: {type: object}
              library: {type: object}
              regress: {type: object}
              clean: {$ref: "#/$defs/stages"}
              u: {$ref: "#/$defs/stages"}
              u_ut: {$ref: "#/$defs/stages"}

$defs:
  seeds:
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: integer, minimum: 0}
  names:
    type: array
    uniqueItems: true
    items: {type: string}
  one_or_more: {type: [string, array], minItems: 1, items: {type: string}}
  size: {type: number, minimum: 0}
  share: {type: number, minimum: 0, exclusiveMaximum: 1}
  counts: {type: array, minItems: 1, items: {type: integer, minimum: 1}}
  samplings:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        points: {type: integer, minimum: 1}
        sensors: {type: integer, minimum: 1}
        frames: {type: integer, minimum: 1}
        outliers: {$ref: "#/$defs/size"}
        noise: {$ref: "#/$defs/size"}
        share: {$ref: "#/$defs/share"}
  simulation:
    type: object
    additionalProperties: false
    properties:
      integrator: {enum: [odeint, etdrk4]}
      step: {type: number}
      warm_up: {type: number}
      points: {type: object, additionalProperties: {type: integer}}
      spans:
        type: object
        additionalProperties: {type: array, items: {type: number}, minItems: 2, maxItems: 2}
      coefficients:
        type: object
        additionalProperties: {type: object, additionalProperties: {type: number}}
      parameters: {type: object}
  corruption:
    type: object
    additionalProperties: false
    properties:
      outliers: {$ref: "#/$defs/size"}
      rate_outliers: {$ref: "#/$defs/size"}
      noise: {$ref: "#/$defs/size"}
      share: {$ref: "#/$defs/share"}
      missing: {$ref: "#/$defs/share"}
      pattern: {enum: [cells, patches, lines]}
      patch: {type: integer, minimum: 1}
      inputs: {type: boolean}
  search:
    type: object
    additionalProperties: false
    properties:
      lhs: {type: [string, "null"]}
      vary: {type: [string, "null"]}
      degree: {type: integer}
      order: {type: integer}
      terms: {$ref: "#/$defs/names"}
      extra: {$ref: "#/$defs/names"}
      include: {$ref: "#/$defs/names"}
      exclude: {$ref: "#/$defs/names"}
  stages:
    type: object
    additionalProperties: false
    properties:
      denoise: {type: object}
      library: {type: object}
      regress: {type: object}

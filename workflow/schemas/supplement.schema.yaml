# Keys and types of supplement.yaml's one section. Its `$defs` are added to config.schema.yaml's.
type: object
additionalProperties: false
required: [seeds, methods, examples, studies, walks]
properties:
  seeds: {$ref: "#/$defs/seeds"}
  methods: {$ref: "#/$defs/names", minItems: 1}
  examples:
    type: object
    # A name becomes a folder.
    propertyNames: {type: string, pattern: "^[A-Za-z0-9_]+$"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [model]
      properties:
        model: {type: string}
        seeds: {$ref: "#/$defs/seeds"}
        runs: {type: array, minItems: 1, items: {$ref: "#/$defs/simulation"}}
        resimulation: {$ref: "#/$defs/simulation"}
        window: {$ref: "#/$defs/simulation/properties/spans"}
        truth: {$ref: "#/$defs/simulation/properties/coefficients"}
        question: {$ref: "#/$defs/search"}
        pde_find:
          type: object
          additionalProperties: false
          properties:
            search: {$ref: "#/$defs/search"}
            clean: {$ref: "#/$defs/stages"}
            noisy: {$ref: "#/$defs/stages"}
  studies:
    type: object
    propertyNames:
      enum: [table_s1, disambiguation, incomplete_library, noise, grids, ten_points, solvers,
             derivatives, outliers]
    additionalProperties: {type: array, items: {$ref: "#/$defs/block"}}
  walks:
    type: object
    additionalProperties: false
    required: [drifts, steps, seeds]
    properties:
      drifts:
        type: object
        propertyNames: {enum: [plain_walk, biased_walk]}
        additionalProperties: {type: number}
      steps: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 1000}}
      seeds: {$ref: "#/$defs/seeds"}

$defs:
  sizes: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/size"}}
  block:
    type: object
    additionalProperties: false
    required: [examples]
    properties:
      examples: {$ref: "#/$defs/names", minItems: 1}
      noise_percent: {$ref: "#/$defs/sizes"}
      outliers: {$ref: "#/$defs/size"}
      seeds: {$ref: "#/$defs/seeds"}
      search: {$ref: "#/$defs/search"}
      grids:
        type: object
        required: [x, t]
        propertyNames: {enum: [x, t]}
        additionalProperties: {type: array, minItems: 1, items: {type: integer, minimum: 2}}
      variants:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [method]
          properties:
            method: {type: string}
            name: {type: string}
            widths: {$ref: "#/$defs/sizes"}
            denoise: {type: object}
            library: {type: object}
            regress: {type: object}

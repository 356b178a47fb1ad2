FROM (SELECT @columns FROM @source) WHERE @key IS NOT NULL

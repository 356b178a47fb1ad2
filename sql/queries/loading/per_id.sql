SELECT @columns FROM @rows GROUP BY @key

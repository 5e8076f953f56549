-- Exercises the interpreter broadly: calls, allocation, tables, strings and patterns.

local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local function tree(depth)
  if depth == 0 then return {} end
  return {tree(depth - 1), tree(depth - 1)}
end

local function size(node)
  return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local function numbers(count)
  local list, state = {}, 1
  for index = 1, count do
    state = (state * 48271) % 2147483647
    list[index] = state
  end
  return list
end

local function median(list)
  table.sort(list, function(a, b) return a > b end)
  return list[#list // 2]
end

local function distinct_words(list)
  local words = {}
  for index, number in ipairs(list) do
    words[index] = string.format("w%x", number % 5000)
  end
  local seen, count = {}, 0
  for word in table.concat(words, " "):gsub("%d", "%0_"):gmatch("%S+") do
    if not seen[word] then count = count + 1 end
    seen[word] = true
  end
  return count
end

local sum = 0
for _ = 1, 10 do
  sum = sum + fibonacci(27) + size(tree(15)) + median(numbers(40000))
    + distinct_words(numbers(40000))
end
print(sum)

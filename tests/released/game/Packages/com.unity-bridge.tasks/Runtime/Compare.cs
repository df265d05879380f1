using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>Numbers take all six operations; Bools and text take Is and IsNot. Anything else is false.</summary>
    [Task(Title = "Compare")]
    [Input(Title = "A", Type = ValueType.Other, Order = 0)]
    [Input(Title = "B", Type = ValueType.Other, Order = 1)]
    [Output(Title = "Result", Type = ValueType.Bool, Order = 0)]
    public class Compare : Task
    {
        public Operation operation;

        public override string Title
        {
            get { return title + " [" + operation + "]"; }
        }

        public override RuntimeTaskData createTaskData()
        {
            return new ResultData();
        }

        RuntimeValueData Result(RuntimeTaskData data)
        {
            // A is read at once, since pulling B can change the cell that A returned.
            RuntimeValueData a = data.getValue("A");
            Family family = Ports.FamilyOf(a);
            double number = Ports.Number(a);
            bool truth = Ports.Truth(a);
            string text = a != null ? a.sValue : null;

            RuntimeValueData b = data.getValue("B");
            if (family == Family.None || family != Ports.FamilyOf(b))
                return ResultData.Hold(data, false);
            if (family == Family.Number)
                return ResultData.Hold(data, Holds(number, Ports.Number(b)));
            bool equal = family == Family.Bool ? truth == b.bValue : text == b.sValue;
            return ResultData.Hold(data, operation == (equal ? Operation.Is : Operation.IsNot));
        }

        bool Holds(double a, double b)
        {
            switch (operation)
            {
                case Operation.Is: return a == b;
                case Operation.IsNot: return a != b;
                case Operation.IsGreater: return a > b;
                case Operation.IsGreaterOrEqual: return a >= b;
                case Operation.IsLess: return a < b;
                case Operation.IsLessOrEqual: return a <= b;
                default: return false;
            }
        }
    }
}
